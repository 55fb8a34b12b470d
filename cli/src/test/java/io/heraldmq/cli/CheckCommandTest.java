package io.heraldmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  @TempDir Path folder;
  private final StringWriter out = new StringWriter();

  @Test
  void listsEachClassAndWritesNothing() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.xml"),
            "<broker brokerName='b'\n startAsync='true'\n useLocalHostBrokerName='true'/>");
    assertThat(check(file)).isZero();
    assertThat(out.toString())
        .containsSubsequence(
            "Honoured:",
            "1  brokerName",
            "Not needed:",
            "2  startAsync",
            "Unsupported",
            "3  useLocalHostBrokerName",
            "Herald would start, listening on tcp://127.0.0.1:61616");
    assertThat(folder.toFile().list()).containsExactly("a.xml");
  }

  @Test
  void failsWithFileLineAndCause() throws IOException {
    Path file = Files.writeString(folder.resolve("a.xml"), "<broker\n persistant='true'/>");
    assertThat(check(file)).isEqualTo(1);
    assertThat(out.toString().lines())
        .contains(file + ":2: persistant of <broker>: unknown name; did you mean persistent?")
        .endsWith("Herald would not start.");
  }

  @Test
  void absentFileIsAnErrorLikeAnyOther() {
    Path file = folder.resolve("absent.xml");
    assertThat(check(file)).isEqualTo(1);
    assertThat(out.toString().lines()).contains(file + ": no such file");
  }

  private int check(Path file) {
    return Herald.commandLine()
        .setOut(new PrintWriter(out))
        .execute("check", "--data", folder.resolve("data").toString(), file.toString());
  }
}
