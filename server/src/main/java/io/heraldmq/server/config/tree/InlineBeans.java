package io.heraldmq.server.config.tree;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Turns a Spring {@code <bean>} of one of Classic's classes into the element that means the same,
 * so that readers know one form. The class is only a name; it is never loaded.
 */
public final class InlineBeans {
  private static final Pattern CLASSIC_CLASS =
      Pattern.compile("org\\.apache\\.activemq\\.[a-z.]+\\.([A-Z])(\\w+)");
  private static final Map<String, String> IRREGULAR_NAMES =
      Map.of(
          "discardingDeadLetterStrategy", "discarding",
          "activeMQQueue", "queue",
          "activeMQTopic", "topic");

  private InlineBeans() {}

  /** Rewrites the beans among the holder's children, and returns the holder. */
  public static Element rewrite(Element holder) {
    holder.allChildren().replaceAll(InlineBeans::asElement);
    return holder;
  }

  private static Element asElement(Element bean) {
    var className = CLASSIC_CLASS.matcher(written(bean, "class").orElse(""));
    if (!bean.name().equals("bean") || !className.matches()) {
      return bean;
    }
    String name = Character.toLowerCase(className.group(1).charAt(0)) + className.group(2);
    Element element = bean.emptyCopy(IRREGULAR_NAMES.getOrDefault(name, name));
    bean.allAttributes().stream()
        .filter(attribute -> !attribute.name().equals("class"))
        .forEach(element.allAttributes()::add);
    boolean isDestination = element.name().equals("queue") || element.name().equals("topic");
    for (Element part : bean.allChildren()) {
      Optional<String> property = written(part, "name");
      if (part.name().equals("property") && property.isPresent()) {
        addProperty(element, property.get(), part);
      } else if (part.name().equals("constructor-arg") && isDestination) {
        addProperty(element, "physicalName", part);
      } else {
        element.addChild(part);
      }
    }
    return element;
  }

  private static void addProperty(Element element, String name, Element property) {
    Optional<String> value =
        written(property, "value").or(() -> only(property, "value").map(Element::writtenText));
    if (value.isPresent()) {
      element.addAttribute(name, property.line(), value.get());
      return;
    }
    Element holder = property.emptyCopy(name);
    only(property, "list").orElse(property).allChildren().forEach(holder::addChild);
    if (written(property, "ref").isPresent()) {
      holder.judge(Verdict.REFUSED, "Herald follows no reference to a bean; write it in place");
    }
    element.addChild(rewrite(holder));
  }

  private static Optional<Element> only(Element parent, String name) {
    List<Element> children = parent.allChildren();
    return children.stream().filter(c -> children.size() == 1 && c.name().equals(name)).findAny();
  }

  private static Optional<String> written(Element element, String name) {
    return element.allAttributes().stream()
        .filter(attribute -> attribute.name().equals(name))
        .map(Attribute::text)
        .findFirst();
  }
}
