package io.heraldmq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class CommandsTest {
  private final LiveBroker.User user = new LiveBroker.User();

  @Test
  void onlyTheCommandThatRunsIsBuilt() {
    assertThat(Commands.commandLine(CommandLine.defaultFactory(), "start").getSubcommands())
        .containsOnlyKeys("start");
  }

  @Test
  void helpAndCompletionKnowEveryCommand() {
    assertThat(user.run("--help").exits(0).out()).contains("start", "why", "import");
    assertThat(user.run("help", "why").exits(0).out()).contains("Exit codes:");
    assertThat(user.run("why", "--help").exits(0).out()).contains("--password-file");
    assertThat(user.run("completion").exits(0).out()).contains("herald_purge", "--selector");
  }

  @Test
  void aMistakeGetsAHintInsteadOfTheWholeManual() {
    assertThat(user.run("queus").exits(2).err()).contains("Did you mean", "queues");
    assertThat(user.run("why").exits(2).err())
        .hasLineCount(2)
        .contains("QUEUE", "herald why --help");
  }
}
