/** What all network protocols share: the event loop, and sockets that listen. */
@NullMarked
package io.heraldmq.protocols;

import org.jspecify.annotations.NullMarked;
