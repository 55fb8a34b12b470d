/** Advisory messages and their history: one view of the event stream. Engine thread only. */
@NullMarked
package io.heraldmq.engine.advisory;

import org.jspecify.annotations.NullMarked;
