package io.heraldmq.message;

import org.jspecify.annotations.Nullable;

/** Where the content of a {@link BodyType#BLOB} message is kept. */
public record Blob(@Nullable String url, @Nullable String mimeType, boolean deletedByBroker) {}
