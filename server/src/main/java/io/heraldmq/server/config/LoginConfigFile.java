package io.heraldmq.server.config;

import io.heraldmq.server.config.tree.BadValueException;
import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;

/**
 * Parses JAAS's {@code login.config}. The JDK's own parser knows none of the config's placeholders,
 * and its errors quote what they stumbled on, which may be a password.
 */
final class LoginConfigFile {
  record Module(
      int line, String className, LoginModuleControlFlag flag, Map<String, String> options) {
    /** Leaves out the options, which may hold passwords. */
    @Override
    public String toString() {
      return className;
    }
  }

  private static final String FLAGS = "required, requisite, sufficient or optional";

  private final Path file;
  private final StreamTokenizer tokens;

  private LoginConfigFile(Path file, String text) {
    this.file = file;
    tokens = new StreamTokenizer(new StringReader(text));
    tokens.resetSyntax();
    tokens.whitespaceChars(0, ' ');
    tokens.wordChars('!', 0xFF);
    "{};=/".chars().forEach(tokens::ordinaryChar);
    tokens.quoteChar('"');
    tokens.quoteChar('\'');
    tokens.slashSlashComments(true);
    tokens.slashStarComments(true);
  }

  /** The modules of each entry, by the entry's name. */
  static Map<String, List<Module>> parse(Path file, String text) {
    return new LoginConfigFile(file, text).entries();
  }

  private Map<String, List<Module>> entries() {
    Map<String, List<Module>> entries = new LinkedHashMap<>();
    advance();
    while (tokens.ttype != StreamTokenizer.TT_EOF) {
      String name = word("the name of an entry");
      if (entries.containsKey(name)) {
        throw mistake("an earlier entry has this name");
      }
      require('{');
      List<Module> modules = new ArrayList<>();
      do {
        modules.add(module());
      } while (!take('}'));
      require(';');
      entries.put(name, modules);
    }
    return entries;
  }

  private Module module() {
    int line = tokens.lineno();
    String className = word("the class of a login module");
    LoginModuleControlFlag flag =
        switch (word(FLAGS).toLowerCase(Locale.ROOT)) {
          case "required" -> LoginModuleControlFlag.REQUIRED;
          case "requisite" -> LoginModuleControlFlag.REQUISITE;
          case "sufficient" -> LoginModuleControlFlag.SUFFICIENT;
          case "optional" -> LoginModuleControlFlag.OPTIONAL;
          default -> throw new BadValueException(file + ":" + line + ": expected " + FLAGS);
        };
    Map<String, String> options = new LinkedHashMap<>();
    while (!take(';')) {
      String name = word("an option or ;");
      require('=');
      options.put(name, word("a value, in quotes"));
    }
    return new Module(line, className, flag, options);
  }

  private String word(String wanted) {
    String word = tokens.sval;
    if (word == null) {
      throw mistake("expected " + wanted);
    }
    advance();
    return word;
  }

  private void require(char mark) {
    if (!take(mark)) {
      throw mistake("expected " + mark);
    }
  }

  private boolean take(char mark) {
    boolean found = tokens.ttype == mark;
    if (found) {
      advance();
    }
    return found;
  }

  private void advance() {
    try {
      tokens.nextToken();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private BadValueException mistake(String reason) {
    return new BadValueException(file + ":" + tokens.lineno() + ": " + reason);
  }
}
