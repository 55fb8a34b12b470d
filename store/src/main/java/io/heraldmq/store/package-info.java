/** Durable backlogs of messages, on a journal. The format is described in docs/storage.md. */
@NullMarked
package io.heraldmq.store;

import org.jspecify.annotations.NullMarked;
