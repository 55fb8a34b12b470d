/** When a scheduled message is due. */
@NullMarked
package io.heraldmq.engine.schedule;

import org.jspecify.annotations.NullMarked;
