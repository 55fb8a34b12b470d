package io.heraldmq.server.config;

import java.nio.file.Path;

/**
 * Where a config puts the store.
 *
 * @param persistent if false, a broker stores nothing there and does not make the folder
 */
public record StorePlace(Path folder, boolean persistent) {}
