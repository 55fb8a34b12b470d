package io.heraldmq.cluster.peer;

import io.heraldmq.server.config.ClusterConfig;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.concurrent.Executor;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts whoever has the cluster's own key, and nobody else. Names and dates in its certificate
 * would add nothing to that, and an expiry would stop the cluster.
 */
public final class PeerTls extends X509ExtendedTrustManager {
  private final X509Certificate own;
  private final SSLContext context;
  private final Executor handshakes;

  public PeerTls(ClusterConfig.Key key, Executor handshakes) throws GeneralSecurityException {
    this.handshakes = handshakes;
    own = key.certificate();
    context = SSLContext.getInstance("TLSv1.3");
    context.init(new KeyManager[] {key.manager()}, new TrustManager[] {this}, null);
  }

  void addTo(Channel channel, boolean dialling) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(dialling);
    engine.setEnabledProtocols(new String[] {"TLSv1.3"});
    engine.setNeedClientAuth(true);
    channel.pipeline().addLast(new SslHandler(engine, handshakes));
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    check(chain);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    check(chain);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    check(chain);
  }

  private void check(X509Certificate[] chain) throws CertificateException {
    if (chain.length == 0 || !chain[0].getPublicKey().equals(own.getPublicKey())) {
      throw new CertificateException("the two nodes have different keys in their keyStore");
    }
  }
}
