package io.heraldmq.conformance.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Maven lets a module use all that its dependencies use. These rules are stricter. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ModuleDependenciesTest {
  private static final List<String> TOP_DOWN =
      List.of(
          "cli",
          "admin",
          "cluster",
          "embedded",
          "server",
          "protocols",
          "engine",
          "store",
          "client",
          "openwire",
          "message");

  private final JavaClasses product =
      new ClassFileImporter()
          .importPackages(TOP_DOWN.stream().map(module -> "io.heraldmq." + module).toList());

  @Test
  void dependenciesPointDownOnly() {
    for (int lower = 1; lower < TOP_DOWN.size(); lower++) {
      for (String higher : TOP_DOWN.subList(0, lower)) {
        assertNoDependency("io.heraldmq." + TOP_DOWN.get(lower), "io.heraldmq." + higher);
      }
    }
  }

  @ParameterizedTest(name = "{0} does not know {1}")
  @CsvSource({
    "io.heraldmq.protocols, io.heraldmq.store",
    "io.heraldmq.engine, io.heraldmq.openwire",
    "io.heraldmq.engine, io.netty",
    "io.heraldmq.store, io.heraldmq.openwire",
    "io.heraldmq.store, io.netty",
    "io.heraldmq.message, io.netty",
    "io.heraldmq, org.apache.activemq",
    "io.heraldmq.protocols, io.heraldmq.client",
    "io.heraldmq.engine, io.heraldmq.client",
    "io.heraldmq.store, io.heraldmq.client",
    "io.heraldmq.server, jakarta.jms",
    "io.heraldmq.protocols, jakarta.jms",
    "io.heraldmq, javax.jms"
  })
  void aModuleKnowsNothingOutsideItsJob(String module, String stranger) {
    assertNoDependency(module, stranger);
  }

  @Test
  void heraldShipsWithoutActiveMq() throws IOException {
    String classPath = Files.readString(Path.of("target", "herald.classpath"));

    assertThat(classPath.split(File.pathSeparator, -1))
        .extracting(entry -> Path.of(entry).getFileName().toString())
        .anyMatch(jar -> jar.startsWith("netty-"))
        .noneMatch(jar -> jar.contains("activemq"));
  }

  private void assertNoDependency(String fromPackage, String toPackage) {
    noClasses()
        .that()
        .resideInAPackage(fromPackage + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(toPackage + "..")
        .check(product);
  }
}
