/**
 * AMQP 1.0. The protonj2 engine keeps the protocol's state; these classes bound what it is given,
 * and restate links, outcomes and messages in the broker's terms. Engine thread only.
 */
@NullMarked
package io.heraldmq.protocols.amqp;

import org.jspecify.annotations.NullMarked;
