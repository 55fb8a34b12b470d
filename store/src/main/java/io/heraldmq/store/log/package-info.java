/** Checksummed records in segment files, and the journal that commits them in batches. */
@NullMarked
package io.heraldmq.store.log;

import org.jspecify.annotations.NullMarked;
