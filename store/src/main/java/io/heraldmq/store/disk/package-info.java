/** The store's only way to the file system, so that a simulated disk can take its place. */
@NullMarked
package io.heraldmq.store.disk;

import org.jspecify.annotations.NullMarked;
