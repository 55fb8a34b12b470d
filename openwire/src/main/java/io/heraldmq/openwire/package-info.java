/**
 * OpenWire's commands and their encoding, versions 1 to 12, for brokers and clients alike.
 *
 * <p>Each structure is an immutable record that lists its fields once for reading and once for
 * writing. {@link io.heraldmq.openwire.Codec} turns commands into frames and back, and {@link
 * io.heraldmq.openwire.FrameDecoder} finds the frames in a Netty channel.
 */
@NullMarked
package io.heraldmq.openwire;

import org.jspecify.annotations.NullMarked;
