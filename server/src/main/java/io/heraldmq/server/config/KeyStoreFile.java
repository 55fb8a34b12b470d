package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadValueException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.NoSuchAlgorithmException;
import java.security.UnrecoverableKeyException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** An opened key store or trust store. Whatever is wrong is a {@link BadValueException}. */
final class KeyStoreFile {
  private final Path file;
  private final String setting;
  private final KeyStore store;
  private final char @Nullable [] password;

  /**
   * @param setting what names the file; with Password or Type after it, it names those too
   */
  KeyStoreFile(
      String setting,
      Path file,
      Optional<String> type,
      Optional<String> password,
      Sources sources) {
    this.file = file;
    this.setting = setting;
    this.password = password.map(String::toCharArray).orElse(null);
    try {
      // The default type reads both PKCS12 and JKS.
      store = KeyStore.getInstance(type.orElse(KeyStore.getDefaultType()));
    } catch (KeyStoreException e) {
      throw new BadValueException(setting + "Type must be a type such as PKCS12 or JKS");
    }
    try {
      store.load(new ByteArrayInputStream(sources.keyStore(file)), this.password);
    } catch (IOException | GeneralSecurityException e) {
      throw new BadValueException(
          e.getCause() instanceof UnrecoverableKeyException
              ? setting + "Password does not open " + file
              : file + " is not a key store of the type " + store.getType());
    }
  }

  KeyManager[] keyManagers(Optional<String> algorithm, Optional<String> keyPassword) {
    try {
      if (!hasPrivateKey()) {
        throw new BadValueException(file + " holds no private key");
      }
      var factory =
          KeyManagerFactory.getInstance(algorithm.orElse(KeyManagerFactory.getDefaultAlgorithm()));
      char[] secret = keyPassword.map(String::toCharArray).orElse(password);
      // Some algorithms would otherwise find a wrong password only at the first handshake.
      for (String alias : Collections.list(store.aliases())) {
        store.getKey(alias, secret);
      }
      factory.init(store, secret);
      return factory.getKeyManagers();
    } catch (UnrecoverableKeyException e) {
      throw new BadValueException(
          "%s does not open the key in %s"
              .formatted(setting + (keyPassword.isPresent() ? "KeyPassword" : "Password"), file));
    } catch (GeneralSecurityException e) {
      throw unusable(e);
    }
  }

  TrustManager[] trustManagers(Optional<String> algorithm) {
    try {
      if (store.size() == 0) {
        throw new BadValueException(
            "%s holds no certificate, or none that can be read without a %sPassword"
                .formatted(file, setting));
      }
      var factory =
          TrustManagerFactory.getInstance(
              algorithm.orElse(TrustManagerFactory.getDefaultAlgorithm()));
      factory.init(store);
      return factory.getTrustManagers();
    } catch (GeneralSecurityException e) {
      throw unusable(e);
    }
  }

  X509Certificate onlyCertificate() {
    try {
      if (store.size() == 1
          && store.getCertificate(store.aliases().nextElement()) instanceof X509Certificate only) {
        return only;
      }
      throw new BadValueException(file + " must hold one key pair, and nothing else");
    } catch (KeyStoreException e) {
      throw unusable(e);
    }
  }

  private boolean hasPrivateKey() throws KeyStoreException {
    for (String alias : Collections.list(store.aliases())) {
      if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
        return true;
      }
    }
    return false;
  }

  private BadValueException unusable(GeneralSecurityException cause) {
    return new BadValueException(
        cause instanceof NoSuchAlgorithmException
            ? setting + "Algorithm must be one that this Java has, such as PKIX"
            : "cannot use " + file + ": " + cause.getMessage());
  }
}
