package io.heraldmq.server.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.server.config.tree.BadValueException;
import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.Values;
import io.heraldmq.server.config.tree.Verdict;
import io.heraldmq.server.security.BuiltInLoginModule;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.spi.LoginModule;

/** Finds the login modules that a JAAS plugin names in {@code login.config}. It runs none. */
final class LoginModulesReader {
  private static final String PROPERTY = "java.security.auth.login.config";

  private final Element plugin;
  private final Surroundings around;

  LoginModulesReader(Element plugin, Surroundings around) {
    this.plugin = plugin;
    this.around = around;
  }

  /** The class, which is loaded but not initialised. */
  static Optional<Class<?>> find(String className) {
    try {
      return Optional.of(
          Class.forName(className, false, Thread.currentThread().getContextClassLoader()));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    } catch (LinkageError e) {
      throw new BadValueException("cannot load " + className + ": " + e);
    }
  }

  /** The modules of the entry that an attribute names. Empty after a finding. */
  List<AppConfigurationEntry> read(String attribute, String defaultEntry) {
    String name = plugin.value(attribute, Values::text).orElse(defaultEntry);
    try {
      Path file = locate();
      var entries = LoginConfigFile.parse(file, around.sources().text(file, UTF_8));
      List<LoginConfigFile.Module> modules = entries.get(name);
      if (modules == null) {
        throw new BadValueException(
            "%s has no entry %s, only %s; name one with %s"
                .formatted(file, name, entries.keySet(), attribute));
      }
      List<AppConfigurationEntry> found = modules.stream().map(m -> entry(file, m)).toList();
      plugin.remark(Verdict.HONOURED, "with the entry " + name + " of " + file);
      return found;
    } catch (BadValueException e) {
      plugin.remark(Verdict.INVALID, String.valueOf(e.getMessage()));
      return List.of();
    }
  }

  /** To the JDK, a leading = means that no other file counts, which is always so here. */
  private Path locate() {
    return around
        .systemProperty(PROPERTY)
        .map(value -> Values.path(value.replaceFirst("^=", "")))
        .orElse(around.conf().resolve("login.config"));
  }

  private AppConfigurationEntry entry(Path file, LoginConfigFile.Module module) {
    String place = file + ":" + module.line() + ": ";
    try {
      Map<String, String> options = new LinkedHashMap<>();
      module.options().forEach((name, value) -> options.put(name, expand(value)));
      var stock =
          new StockModuleReader(
              options,
              file.resolveSibling(""),
              around.sources(),
              warning -> plugin.remark(Verdict.WARNED, place + warning));
      return stock
          .read(module.className())
          .map(builtIn -> BuiltInLoginModule.entry(builtIn, module.flag()))
          .orElseGet(
              () -> new AppConfigurationEntry(checked(module.className()), module.flag(), options));
    } catch (BadValueException e) {
      throw new BadValueException(place + e.getMessage());
    }
  }

  private String expand(String value) {
    return value.contains("${") ? around.placeholders().expand(value) : value;
  }

  private static String checked(String className) {
    Optional<Class<?>> found = find(className);
    if (found.isEmpty()) {
      throw new BadValueException(
          "found no login module " + className + "; add its jar to HERALD_CLASSPATH");
    } else if (!LoginModule.class.isAssignableFrom(found.get())) {
      throw new BadValueException(className + " is not a login module");
    }
    return className;
  }
}
