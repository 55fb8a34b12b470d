package io.heraldmq.cli.operate;

import picocli.CommandLine.Command;

@Command(name = "connections", description = "List the clients that are connected.")
public final class ConnectionsCommand extends ListCommand {
  @Override
  Exit run(Serving broker) {
    var table =
        new Table(
            shell,
            "CLIENT ID",
            "USER",
            "ADDRESS",
            "SINCE",
            ">CONSUMERS",
            ">PRODUCERS",
            ">UNACKED",
            "NOTES");
    return list(broker.api(), "connections", "clientId", false, table, ConnectionsCommand::row);
  }

  private static String[] row(Answer view) {
    return new String[] {
      view.text("clientId"),
      view.has("userName") ? view.text("userName") : "-",
      view.text("remoteAddress"),
      Words.time(view.number("connectedMillis")),
      view.count("consumers"),
      view.count("producers"),
      view.count("unacknowledged"),
      view.flags("blocked", "slow")
    };
  }
}
