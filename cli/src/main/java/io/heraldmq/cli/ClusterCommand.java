package io.heraldmq.cli;

import io.heraldmq.cli.operate.ClusterRemoveCommand;
import io.heraldmq.cli.operate.ClusterStatusCommand;
import picocli.CommandLine.Command;

@Command(
    name = "cluster",
    description = "See, change or try out a cluster.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ClusterStatusCommand.class,
      ClusterRemoveCommand.class,
      ClusterDemoCommand.class
    })
final class ClusterCommand {}
