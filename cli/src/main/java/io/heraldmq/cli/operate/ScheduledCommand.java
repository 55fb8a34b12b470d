package io.heraldmq.cli.operate;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "scheduled", description = "List or delete messages that wait for their time.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class ScheduledCommand extends BrokerCommand {
  @Option(names = "--delete", description = "Delete them, or those that are chosen.")
  private boolean delete;

  @Mixin private Choice choice;
  @Mixin private MessagePages pages;
  @Mixin private Confirmation confirmation;

  @Override
  Exit run(Serving broker) {
    if (delete) {
      return delete(broker);
    } else if (!choice.isOnlySelector()) {
      throw Failure.usage("--id and --max go with --delete");
    }
    Table table = json ? null : new Table(shell, "ID", "DUE", "DESTINATION", "BODY");
    pages.print(broker.api(), shell, "/scheduled", choice.selector, table, ScheduledCommand::row);
    return Exit.DONE;
  }

  private Exit delete(Serving broker) {
    if (pages.isLimited()) {
      throw Failure.usage("--limit is for listing; to delete only so many, give --max");
    }
    broker.requireAdmin();
    long count = broker.api().get("/broker").number("scheduled");
    confirmation.require(
        shell,
        "delete %s from the schedule at %s".formatted(choice.among(count), broker.api().url()));
    return new JobWatch(broker.api(), shell, json)
        .run(
            choice.isEverything() ? "/scheduled/purge" : "/scheduled/delete",
            choice.json(),
            "Deleted",
            "from the schedule");
  }

  private static String[] row(Answer message) {
    return new String[] {
      message.text("id"),
      Words.time(message.number("dueMillis")),
      Words.destination(message.text("destination")),
      MessagePages.preview(message)
    };
  }
}
