package io.heraldmq.admin.api;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.AdminException;
import io.heraldmq.admin.Changes;
import io.heraldmq.admin.Job;
import io.heraldmq.admin.json.Fields;
import io.heraldmq.admin.json.Json;
import io.heraldmq.engine.view.Progress;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.Destination;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Work on many messages. An answer waits a moment for the work to end, and then says how it is. */
final class JobEndpoints {
  private static final long USUAL_WAIT_MILLIS = 1_000;
  private static final long LONGEST_WAIT_MILLIS = 10_000;

  private JobEndpoints() {}

  static void addTo(Api api) {
    addStart(api, "/queues/{name}/move", call -> transfer(call, true));
    addStart(api, "/queues/{name}/copy", call -> transfer(call, false));
    addStart(
        api,
        "/queues/{name}/retry",
        call ->
            call.changes().retry(call.queue(), selectionOf(call.body("selector", "ids", "max"))));
    addStart(
        api,
        "/queues/{name}/delete",
        call -> call.changes().deleteMessages(call.queue(), partOf(call)));
    addStart(api, "/queues/{name}/purge", call -> whole(call).purge(call.queue()));
    addStart(api, "/scheduled/delete", call -> call.changes().deleteScheduled(partOf(call)));
    addStart(api, "/scheduled/purge", call -> whole(call).deleteScheduled(Selection.ALL));
    api.get("/jobs", JobEndpoints::list);
    api.get("/jobs/{id}", call -> reply(call, named(call), waitOf(call, 0)));
    addStart(api, "/jobs/{id}/cancel", JobEndpoints::cancel);
  }

  private static void addStart(Api api, String path, Function<Call, Job> start) {
    api.add(
        "POST",
        path,
        call -> {
          Duration wait = waitOf(call, USUAL_WAIT_MILLIS);
          reply(call, start.apply(call), wait);
        });
  }

  private static Job transfer(Call call, boolean move) {
    Changes changes = call.changes();
    Fields body = call.body("to", "selector", "ids", "max");
    Destination to = Destination.parse(body.requiredText("to"), Destination.Kind.QUEUE);
    return move
        ? changes.move(call.queue(), selectionOf(body), to)
        : changes.copy(call.queue(), selectionOf(body), to);
  }

  private static Job cancel(Call call) {
    Changes changes = call.changes();
    Job job = named(call);
    changes.cancel(job);
    return job;
  }

  /** A purge that was given a selector must not go ahead without it. */
  private static Changes whole(Call call) {
    Changes changes = call.changes();
    JsonNode body = Json.read(call.exchange().request().body());
    if (!body.isMissingNode() && !body.equals(Json.object())) {
      throw AdminException.invalid("A purge takes everything. To choose messages, use delete");
    }
    return changes;
  }

  private static Selection partOf(Call call) {
    Selection selection = selectionOf(call.body("selector", "ids", "max"));
    if (selection.equals(Selection.ALL)) {
      throw AdminException.invalid("Give 'selector', 'ids' or 'max'. To delete everything, purge");
    }
    return selection;
  }

  private static Selection selectionOf(Fields body) {
    List<String> ids = body.texts("ids");
    return new Selection(
        Admin.selector(body.text("selector")),
        ids == null ? null : Set.copyOf(ids),
        body.number("max", Long.MAX_VALUE, 1, Long.MAX_VALUE));
  }

  private static Job named(Call call) {
    return call.admin().job(Call.parse("id", call.path("id"), 0, Long.MAX_VALUE));
  }

  /** A limit that was passed over would have the job take everything. */
  private static Duration waitOf(Call call, long usualMillis) {
    if (!Set.of("wait").containsAll(call.exchange().request().query().keySet())) {
      throw AdminException.invalid(
          "A job's URL takes only 'wait'. Choose messages in the request's body");
    }
    return Duration.ofMillis(call.number("wait", usualMillis, 0, LONGEST_WAIT_MILLIS));
  }

  private static void list(Call call) {
    call.reply(
        Map.of(
            "items", call.admin().jobs().stream().map(job -> json(job, job.progress())).toList()));
  }

  private static void reply(Call call, Job job, Duration wait) {
    Progress progress = job.await(wait);
    call.reply(progress.state() == Progress.State.RUNNING ? 202 : 200, json(job, progress));
  }

  private static Object json(Job job, Progress progress) {
    return Json.fieldsOf(job.order()).setAll(Json.fieldsOf(progress));
  }
}
