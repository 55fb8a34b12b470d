package io.heraldmq.conformance.oldclient;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The 5.16 client, which shares only the JDK and {@code javax.jms} with the tests. Like an
 * application of its time, it sees neither the newer client nor {@code jakarta.jms}.
 */
final class OldClientLoader extends URLClassLoader {
  OldClientLoader() throws IOException {
    super(new URL[0], ClassLoader.getPlatformClassLoader());
    try (var jars = Files.newDirectoryStream(Path.of("target", "old-client"))) {
      for (Path jar : jars) {
        addURL(jar.toUri().toURL());
      }
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    return name.startsWith("javax.jms.") ? Class.forName(name) : super.findClass(name);
  }
}
