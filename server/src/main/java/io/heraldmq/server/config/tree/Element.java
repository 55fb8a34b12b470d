package io.heraldmq.server.config.tree;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An XML element. Asking for an attribute or child by name claims it as honoured, and makes the
 * name one that can be suggested for a misspelling. A bad value is recorded and reads as absent, so
 * one pass finds every mistake.
 */
public final class Element extends Setting {
  private final UnaryOperator<String> expand;
  private final List<Attribute> attributes = new ArrayList<>();
  private final List<Element> children = new ArrayList<>();
  private final List<Element> uriOptions = new ArrayList<>();
  private final List<String> attributeNames = new ArrayList<>();
  private final List<String> childNames = new ArrayList<>();
  private final List<Finding> remarks = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private int unreadTextLine;
  private UnaryOperator<String> preferredName = UnaryOperator.identity();

  Element(String name, int line, UnaryOperator<String> expand) {
    super(name, "<" + name + ">", line);
    this.expand = expand;
  }

  /** The attribute's value, with its placeholders filled in and no white space around it. */
  public <T> Optional<T> value(String name, Function<String, T> parser) {
    return attribute(name).flatMap(found -> found.parse(found.text(), expand, parser));
  }

  /** The text between the tags, treated as {@link #value} treats an attribute's. */
  public <T> Optional<T> content(Function<String, T> parser) {
    unreadTextLine = 0;
    return parse(text.toString(), expand, parser);
  }

  /** As {@link #value}, for an attribute whose absence is a mistake. */
  public <T> Optional<T> required(String name, Function<String, T> parser) {
    if (attribute(name).isEmpty()) {
      remark(Verdict.INVALID, "needs a " + name);
    }
    return value(name, parser);
  }

  public Optional<Attribute> attribute(String name) {
    attributeNames.add(name);
    Optional<Attribute> plain = claimAttribute(name);
    return claimAttribute(preferredName.apply(name)).or(() -> plain);
  }

  /** Runs a reader for which an attribute of another name, if there is one, stands in for each. */
  public <T> T readPreferring(UnaryOperator<String> otherName, Function<Element, T> reader) {
    preferredName = otherName;
    T read = reader.apply(this);
    preferredName = UnaryOperator.identity();
    return read;
  }

  private Optional<Attribute> claimAttribute(String name) {
    Optional<Attribute> found = attributes.stream().filter(a -> a.name().equals(name)).findFirst();
    found.ifPresent(Setting::claim);
    return found;
  }

  /** Judges an attribute, if it is there. */
  public void judgeAttribute(String name, Verdict verdict, String reason) {
    attribute(name).ifPresent(found -> found.judge(verdict, reason));
  }

  /** Adds a finding on this element's line, and leaves the verdicts on its parts alone. */
  public void remark(Verdict verdict, String reason) {
    remarks.add(new Finding(line(), verdict, label(), reason));
  }

  public List<Element> children(String name) {
    childNames.add(name);
    List<Element> found = children.stream().filter(child -> child.name().equals(name)).toList();
    found.forEach(Setting::claim);
    return found;
  }

  /** A child that may appear only once. */
  public Optional<Element> child(String name) {
    List<Element> found = children(name);
    for (int i = 1; i < found.size(); i++) {
      String reason = "is already given on line " + found.get(0).line() + "; merge the two";
      found.get(i).judge(Verdict.INVALID, reason);
    }
    return found.stream().findFirst();
  }

  /** A child that holds one of several alternatives. */
  public Optional<Element> choice(String name) {
    Optional<Element> found = child(name);
    found
        .filter(choice -> choice.children.size() > 1)
        .ifPresent(choice -> choice.judge(Verdict.INVALID, "must hold only one element"));
    return found;
  }

  /** Presents the options of the URI in an attribute as the attributes of an element. */
  public Element options(String uriAttribute, Map<String, String> options) {
    int line = attribute(uriAttribute).orElseThrow().line();
    var holder = new Element(uriAttribute, line, UnaryOperator.identity());
    options.forEach(
        (name, value) ->
            holder.attributes.add(new Attribute(name, "URI option " + name, line, value)));
    uriOptions.add(holder);
    return holder;
  }

  /** Judges the attributes and children that the rules name. */
  public void apply(List<Rule> rules) {
    rules.forEach(rule -> rule.applyTo(this));
  }

  /** Whether it has no child element. */
  public boolean isEmpty() {
    return children.isEmpty();
  }

  /**
   * For each attribute and kind of child, a text that changes when the setting does, and not with
   * layout or comments. The texts may hold passwords.
   *
   * @param skipped the names of elements to leave out, at any depth
   */
  public Map<String, String> outlineWithout(Set<String> skipped) {
    Map<String, String> outline = new TreeMap<>();
    attributes.forEach(attribute -> outline.put(attribute.name(), filledIn(attribute.text())));
    outline.putAll(
        children.stream()
            .filter(child -> !skipped.contains(child.name()))
            .collect(
                groupingBy(
                    Setting::label,
                    mapping(child -> child.outlineWithout(skipped).toString(), joining()))));
    return outline;
  }

  /** A setting that no reader asks for may have placeholders that lack a value. */
  private String filledIn(String written) {
    try {
      return expand.apply(written);
    } catch (BadValueException e) {
      return written;
    }
  }

  /** An element with nothing in it, on this one's line. */
  Element emptyCopy(String name) {
    return new Element(name, line(), expand);
  }

  /** The text between the tags, with its placeholders. */
  String writtenText() {
    return text.toString();
  }

  void addAttribute(String name, int line, String value) {
    attributes.add(new Attribute(name, name + " of " + label(), line, value));
  }

  void addChild(Element child) {
    children.add(child);
  }

  void addText(String more, int line) {
    if (unreadTextLine == 0 && !more.isBlank()) {
      unreadTextLine =
          line + (int) more.chars().takeWhile(c -> c <= ' ').filter(c -> c == '\n').count();
    }
    if (unreadTextLine > 0) {
      text.append(more);
    }
  }

  List<Finding> remarks() {
    return remarks;
  }

  List<Attribute> allAttributes() {
    return attributes;
  }

  List<Element> allChildren() {
    return children;
  }

  List<Element> uriOptions() {
    return uriOptions;
  }

  /** The names that readers asked for. */
  List<String> knownAttributes() {
    return attributeNames;
  }

  List<String> knownChildren() {
    return childNames;
  }

  /** Where text starts that no reader asked for, or 0. */
  int unreadTextLine() {
    return unreadTextLine;
  }
}
