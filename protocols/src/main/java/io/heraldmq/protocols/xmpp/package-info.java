/** XMPP for chat clients, in which every room is a topic. */
@NullMarked
package io.heraldmq.protocols.xmpp;

import org.jspecify.annotations.NullMarked;
