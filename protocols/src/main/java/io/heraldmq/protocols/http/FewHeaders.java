package io.heraldmq.protocols.http;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.TooLongHttpHeaderException;

/** Limits the number of a request's headers, since a short one takes thirty times its bytes. */
final class FewHeaders implements HttpHeadersFactory {
  static final int MOST = 100;

  @Override
  public HttpHeaders newHeaders() {
    return new DefaultHttpHeaders() {
      @Override
      public HttpHeaders add(CharSequence name, Object value) {
        if (size() >= MOST) {
          throw new TooLongHttpHeaderException();
        }
        return super.add(name, value);
      }
    };
  }

  @Override
  public HttpHeaders newEmptyHeaders() {
    return newHeaders();
  }
}
