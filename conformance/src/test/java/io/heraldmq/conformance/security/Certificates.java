package io.heraldmq.conformance.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.ActiveMQSslConnectionFactory;

/** Self-signed key stores in one folder, made with keytool and each named {@code OWNER.p12}. */
public record Certificates(Path folder) {
  public static final String PASSWORD = "store-secret";

  public void generate(String... owners) {
    try {
      List<Process> runs = new ArrayList<>();
      for (String owner : owners) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC"));
        command.addAll(List.of("-alias", owner, "-dname", "CN=" + owner + ",O=Example"));
        command.addAll(List.of("-ext", "san=ip:127.0.0.1", "-storepass", PASSWORD));
        command.addAll(List.of("-keystore", file(owner).toString()));
        runs.add(new ProcessBuilder(command).redirectErrorStream(true).start());
      }
      for (Process run : runs) {
        String output = new String(run.getInputStream().readAllBytes(), UTF_8);
        assertEquals(0, run.onExit().join().exitValue(), output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes {@code trust.p12}. */
  void trust(String... owners) {
    try (var out = Files.newOutputStream(file("trust"))) {
      certificatesOf(owners).store(out, PASSWORD.toCharArray());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public Path file(String owner) {
    return folder.resolve(owner + ".p12");
  }

  /** A client that trusts the broker, and shows the owner's certificate unless that is null. */
  ActiveMQConnectionFactory client(String url, String owner) throws Exception {
    var factory = new ActiveMQSslConnectionFactory(url);
    factory.setKeyAndTrustManagers(keysOf(owner), trustInBroker(), null);
    return factory;
  }

  public SSLContext anonymousContext() throws Exception {
    var context = SSLContext.getInstance("TLS");
    context.init(keysOf(null), trustInBroker(), null);
    return context;
  }

  private KeyManager[] keysOf(String owner) throws Exception {
    if (owner == null) {
      return new KeyManager[0];
    }
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(open(owner), PASSWORD.toCharArray());
    return keys.getKeyManagers();
  }

  public TrustManager[] trustInBroker() throws Exception {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(certificatesOf("broker"));
    return trust.getTrustManagers();
  }

  private KeyStore certificatesOf(String... owners) throws Exception {
    var store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (String owner : owners) {
      store.setCertificateEntry(owner, open(owner).getCertificate(owner));
    }
    return store;
  }

  private KeyStore open(String owner) throws Exception {
    return KeyStore.getInstance(file(owner).toFile(), PASSWORD.toCharArray());
  }
}
