/** STOMP 1.0 to 1.2, with ActiveMQ's extension headers. */
@NullMarked
package io.heraldmq.protocols.stomp;

import org.jspecify.annotations.NullMarked;
