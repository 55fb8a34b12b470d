package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.server.config.tree.Element;
import io.heraldmq.server.config.tree.InlineBeans;
import io.heraldmq.server.config.tree.Rule;
import io.heraldmq.server.config.tree.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the Spring wrapper around the broker. No bean's class is ever loaded. */
final class BeansReader {
  private static final String NO_JETTY =
      "Herald reads no Jetty settings; its own console is on the port that --http sets";
  private static final Pattern JETTY_FILE = Pattern.compile("(.*[/:])?jetty[\\w-]*\\.xml");

  private static final List<Rule> RULES =
      List.of(
          notNeeded(
              """
              description default-autowire default-lazy-init default-init-method
              default-destroy-method default-merge""",
              "only Spring uses it"),
          warn("jetty", NO_JETTY),
          refuse(
              "camelContext routeContext",
              "Herald runs no Camel routes; run them in a process of their own, and remove this"));

  private BeansReader() {}

  /** Loads the property files, and returns the {@code <broker>}. */
  static Optional<Element> read(Element beans, Surroundings around) {
    var properties = new PropertiesReader(around);
    beans.children("property-placeholder").forEach(properties::readShortForm);
    for (Element bean : beans.children("bean")) {
      switch (simpleClassName(bean)) {
        case "PropertyPlaceholderConfigurer" -> properties.readBean(bean, true);
        case "PropertySourcesPlaceholderConfigurer" -> properties.readBean(bean, false);
        default -> judgeBean(bean);
      }
    }
    beans.children("import").forEach(BeansReader::judgeImport);
    beans.apply(RULES);
    return beans.child("broker");
  }

  /** Presents Classic's own beans in the holder as elements, and judges all other beans. */
  static Element inline(Element holder) {
    InlineBeans.rewrite(holder).children("bean").forEach(BeansReader::judgeBean);
    holder.apply(
        List.of(refuse("ref", "Herald follows no reference to a bean; write it in place")));
    return holder;
  }

  static void judgeBean(Element bean) {
    String name = simpleClassName(bean);
    switch (name) {
      case "Log4jLogQuery" -> bean.judge(Verdict.NOT_NEEDED, name + " does nothing for messaging");
      case "SpringContextHook" -> bean.judge(Verdict.NOT_NEEDED, name + " only stops Spring");
      default ->
          bean.judge(
              Verdict.REFUSED,
              "Herald runs no Spring beans, and cannot tell what %s does; remove it"
                  .formatted(name.isEmpty() ? "this one" : name));
    }
  }

  private static String simpleClassName(Element bean) {
    return bean.value("class", name -> name.substring(name.lastIndexOf('.') + 1)).orElse("");
  }

  private static void judgeImport(Element element) {
    if (element.value("resource", name -> JETTY_FILE.matcher(name).matches()).orElse(false)) {
      element.judge(Verdict.WARNED, NO_JETTY);
    } else {
      element.judge(
          Verdict.REFUSED,
          "Herald reads no imported file; move any broker settings here, and remove this");
    }
  }
}
