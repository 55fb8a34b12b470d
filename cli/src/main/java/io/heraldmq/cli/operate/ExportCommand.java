package io.heraldmq.cli.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.heraldmq.admin.json.Json;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Write a queue's messages as JSON lines, and leave them there.")
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
public final class ExportCommand extends BrokerCommand {
  @Parameters(index = "0", paramLabel = "QUEUE", description = "The name of the queue.")
  private String queue;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      defaultValue = "-",
      description = "It appears only once it is whole. Default: standard output")
  private Path file;

  @Option(
      names = "--selector",
      paramLabel = "SELECTOR",
      description = "Only messages that match, as in \"region = 'north'\".")
  private @Nullable String selector;

  @Mixin private Confirmation confirmation;

  private long exported;

  @Override
  Exit run(Serving broker) {
    if (file.toString().equals("-")) {
      export(broker.api(), shell::print);
      shell.note(sentence() + ".");
      return Exit.DONE;
    }
    try {
      replace(broker.api(), target());
    } catch (IOException e) {
      throw Failure.ofFile("write", file, e);
    }
    return conclude(Json.object().put("exported", exported), sentence() + " to " + file + ".");
  }

  private Path target() throws IOException {
    if (!Files.exists(file)) {
      return file.toAbsolutePath();
    } else if (!Files.isRegularFile(file)) {
      throw Failure.usage(file + " is not a plain file");
    }
    confirmation.require(shell, "replace " + file);
    return file.toRealPath();
  }

  /** The file is on disk before it has its name, since a purge may well come next. */
  private void replace(Api api, Path target) throws IOException {
    Path draft = Files.createTempFile(target.resolveSibling("."), "herald-export", ".part");
    draft.toFile().deleteOnExit();
    try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE);
        Writer out = new BufferedWriter(Channels.newWriter(channel, UTF_8))) {
      export(api, line -> write(out, line));
      out.flush();
      channel.force(true);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private void write(Writer out, String line) {
    try {
      out.append(line).append('\n');
    } catch (IOException e) {
      throw Failure.ofFile("write", file, e);
    }
  }

  private void export(Api api, Consumer<String> out) {
    var meter = new Meter(shell);
    api.readLines(
        Api.queue(queue) + "/export" + Api.query("selector", selector),
        line -> {
          out.accept(line);
          exported++;
          meter.show(this::sentence);
        });
  }

  private String sentence() {
    return "Exported " + Words.count(exported, "message") + " from " + queue;
  }
}
