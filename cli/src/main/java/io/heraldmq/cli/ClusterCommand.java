package io.heraldmq.cli;

import picocli.CommandLine.Command;

@Command(
    name = "cluster",
    description = "See, change or try out a cluster.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ClusterDemoCommand.class})
final class ClusterCommand {}
