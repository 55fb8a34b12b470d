package io.heraldmq.server.config;

import io.heraldmq.protocols.http.Sites;

/**
 * What a config says of the HTTP port and of WebSockets. The port's address is not part of it.
 *
 * @param blobBytes how much the blob store may hold
 */
public record HttpConfig(Sites sites, long blobBytes) {
  public static final HttpConfig DEFAULTS = new HttpConfig(Sites.OWN, 10L << 30);
}
