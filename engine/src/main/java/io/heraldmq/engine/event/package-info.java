/** What happens in a broker, as one stream of typed events. */
@NullMarked
package io.heraldmq.engine.event;

import org.jspecify.annotations.NullMarked;
