/** How values become stored bytes. A change here is a change of the store's format. */
@NullMarked
package io.heraldmq.store.format;

import org.jspecify.annotations.NullMarked;
