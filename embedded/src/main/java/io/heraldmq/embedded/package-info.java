/** A broker inside an application. Start with {@link io.heraldmq.embedded.EmbeddedBroker}. */
@NullMarked
package io.heraldmq.embedded;

import org.jspecify.annotations.NullMarked;
