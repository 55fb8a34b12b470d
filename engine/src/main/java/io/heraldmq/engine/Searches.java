package io.heraldmq.engine;

import io.heraldmq.engine.view.Diagnosis;
import io.heraldmq.engine.view.EventPage;
import io.heraldmq.engine.view.EventQuery;
import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.engine.view.Trace;
import io.heraldmq.message.Destination;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Answers the questions that need messages to be read. Call it on the engine thread, where its
 * futures complete too. They never do once the engine has stopped.
 */
public final class Searches {
  private final Core core;
  private @Nullable Fronts fronts;

  Searches(Core core) {
    this.core = core;
  }

  /** Brings the ages in {@link Snapshots} up to date. */
  public CompletableFuture<Boolean> refreshAges() {
    if (fronts == null || fronts.done.isDone()) {
      fronts = new Fronts(core, new Snapshots(core).backlogs());
      fronts.start();
    }
    return fronts.done;
  }

  /** The selection's {@code max} is the size of the page. */
  public CompletableFuture<MessagePage> browse(
      Destination queue, Selection selection, @Nullable String from) throws Refusal {
    return browse(Names.queue(core, queue).dispatcher, selection, from);
  }

  public CompletableFuture<MessagePage> scheduled(Selection selection, @Nullable String from)
      throws Refusal {
    return browse(core.scheduler.place.dispatcher, selection, from);
  }

  public CompletableFuture<EventPage> events(EventQuery query) {
    var search = new EventSearch(core, query);
    search.start();
    return search.result;
  }

  public CompletableFuture<Diagnosis> why(Destination queue) throws Refusal {
    var why = new Why(core, Names.queue(core, queue));
    why.start();
    return why.result;
  }

  /** By a message ID or a correlation ID. */
  public CompletableFuture<Trace> trace(String id) {
    var search = new TraceSearch(core, id);
    search.start();
    return search.result;
  }

  private CompletableFuture<MessagePage> browse(
      Dispatcher source, Selection selection, @Nullable String from) throws Refusal {
    var browse = new Browse(core, source, selection, from);
    browse.start();
    return browse.result;
  }
}
