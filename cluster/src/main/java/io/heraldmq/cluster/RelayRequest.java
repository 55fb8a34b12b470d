package io.heraldmq.cluster;

import io.heraldmq.protocols.Listener;
import io.heraldmq.protocols.Relayed;
import io.heraldmq.protocols.Tls;
import io.heraldmq.store.format.ByteReader;
import io.heraldmq.store.format.ByteWriter;
import io.netty.channel.Channel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks a group's leader to take a client that came to another node.
 *
 * @param connector its place in the config
 * @param url where the client connected
 */
record RelayRequest(int group, int connector, String scheme, String url, Relayed client) {
  static Relayed describe(Channel client, boolean routed) {
    return new Relayed(
        Listener.peerOf(client), Tls.isOn(client), Tls.certificatesOf(client), routed);
  }

  byte[] toBytes() {
    var out = new ByteWriter().number(group).number(connector).text(scheme).text(url);
    out.text(client.address()).flag(client.overTls()).flag(client.routed());
    out.number(client.certificates().size());
    try {
      for (X509Certificate certificate : client.certificates()) {
        out.bytes(certificate.getEncoded());
      }
    } catch (CertificateException e) {
      throw new IllegalStateException("TLS has just read this certificate", e);
    }
    return out.toBytes();
  }

  static RelayRequest read(byte[] bytes) throws IOException {
    var in = new ByteReader(bytes);
    return new RelayRequest(
        in.smallNumber(), in.smallNumber(), in.text(), in.text(), readClient(in));
  }

  private static Relayed readClient(ByteReader in) throws IOException {
    String address = in.text();
    boolean overTls = in.flag();
    boolean routed = in.flag();
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (int left = in.smallNumber(); left > 0; left--) {
        var encoded = new ByteArrayInputStream(in.bytes());
        chain.add(
            (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(encoded));
      }
    } catch (CertificateException e) {
      throw new IOException(e.getMessage(), e);
    }
    return new Relayed(address, overTls, chain, routed);
  }
}
