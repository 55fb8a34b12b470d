package io.heraldmq.admin.jmx;

import static io.heraldmq.admin.jmx.Invocation.finish;
import static java.util.Objects.requireNonNullElse;

import io.heraldmq.admin.Admin;
import io.heraldmq.admin.Caller;
import io.heraldmq.engine.config.Identity;
import io.heraldmq.engine.view.MessagePage;
import io.heraldmq.engine.view.Selection;
import io.heraldmq.message.MessageProperties;
import java.time.Instant;
import java.util.List;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.SimpleType;
import javax.management.openmbean.TabularData;
import org.jspecify.annotations.Nullable;

/** The bean of the scheduled messages. It shows their timing, and none of their content. */
final class SchedulerBean {
  private static final Caller LISTER = new Caller(Identity.UNCHECKED, "jmx");
  private static final String DELAY = "AMQ_SCHEDULED_DELAY";

  private SchedulerBean() {}

  static BeanType<Admin> type() {
    return BeanType.<Admin>named("JobScheduler")
        .attribute("AllJobs", TabularData.class, SchedulerBean::jobs)
        .intCount("ScheduledMessageCount", admin -> admin.broker().scheduled())
        .intCount(
            "DelayedMessageCount",
            admin -> firstPage(admin).stream().filter(job -> number(job, DELAY) > 0).count())
        .command(
            "removeJob id", (admin, call) -> finish(call.changes().deleteScheduled(call.message())))
        .command(
            "removeAllJobs",
            (admin, call) -> finish(call.changes().deleteScheduled(Selection.ALL)));
  }

  /** Exporters read every attribute at each scrape, which must not read millions of messages. */
  private static List<MessagePage.Item> firstPage(Admin admin) {
    return admin.scheduled(Selection.ALL, null, LISTER).items();
  }

  private static TabularData jobs(Admin admin) throws OpenDataException {
    TabularData table = row(null).table("Job", "jobId");
    for (MessagePage.Item job : firstPage(admin)) {
      CompositeData row = row(job).build("Job");
      if (!table.containsKey(table.calculateIndex(row))) {
        table.put(row);
      }
    }
    return table;
  }

  /** Without a job, only the types. */
  private static Row row(MessagePage.@Nullable Item job) {
    return new Row()
        .text("jobId", job == null ? null : job.message().id())
        .text("cronEntry", requireNonNullElse(property(job, "AMQ_SCHEDULED_CRON"), ""))
        .text("start", job == null ? null : Instant.ofEpochMilli(job.message().brokerInTime()))
        .put("delay", SimpleType.LONG, number(job, DELAY))
        .text("next", job == null ? null : Instant.ofEpochMilli(job.dueMillis()))
        .put("period", SimpleType.LONG, number(job, "AMQ_SCHEDULED_PERIOD"))
        .put("repeat", SimpleType.INTEGER, BeanType.saturated(number(job, "AMQ_SCHEDULED_REPEAT")));
  }

  private static @Nullable Object property(MessagePage.@Nullable Item job, String name) {
    return job == null ? null : MessageProperties.get(job.message().properties(), name);
  }

  /** Text protocols give their numbers as strings. */
  private static long number(MessagePage.@Nullable Item job, String name) {
    String text = String.valueOf(property(job, name));
    return text.matches("-?\\d{1,18}") ? Long.parseLong(text) : 0;
  }
}
