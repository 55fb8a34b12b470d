package io.heraldmq.openwire;

import io.netty.handler.codec.DecoderException;

/** The peer sent something that is not valid OpenWire. Nothing after it can be read. */
public final class MalformedFrameException extends DecoderException {
  private static final long serialVersionUID = 1;

  MalformedFrameException(String message) {
    super(message);
  }
}
