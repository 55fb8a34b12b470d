package io.heraldmq.server.config.tree;

import io.heraldmq.engine.config.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Collects the verdicts once the readers are done, and reports all that they left unclaimed. */
public final class Audit {
  // Comparing names is the one costly step, and nobody reads more suggestions than this.
  private static final int MAX_SUGGESTIONS = 100;

  private static final List<Rule> ANYWHERE =
      List.of(
          Rule.notNeeded("id", "only Spring uses it"),
          Rule.notNeeded(
              "schemaLocation noNamespaceSchemaLocation",
              "Herald reads the file without a schema"));

  private final List<Finding> findings = new ArrayList<>();
  private int suggestions;

  private Audit() {}

  /** In the order of their lines. */
  public static List<Finding> of(Element root) {
    var audit = new Audit();
    root.claim();
    audit.visit(root, true);
    return audit.findings.stream().sorted(Comparator.comparingInt(Finding::line)).toList();
  }

  private void visit(Element element, boolean parentHonoured) {
    Finding own = element.finding().orElseThrow();
    boolean honoured = parentHonoured && own.verdict() == Verdict.HONOURED;
    if (own.verdict() != Verdict.HONOURED || element.remarks().isEmpty()) {
      report(own, parentHonoured);
    }
    findings.addAll(element.remarks());
    if (honoured) {
      element.apply(ANYWHERE);
      if (element.unreadTextLine() > 0) {
        String reason = "holds stray text; remove it, or make it a <!-- comment -->";
        findings.add(new Finding(element.unreadTextLine(), Verdict.INVALID, own.setting(), reason));
      }
    }
    visitParts(element, honoured);
    element.uriOptions().forEach(options -> visitParts(options, honoured));
  }

  private void visitParts(Element element, boolean honoured) {
    for (Attribute attribute : element.allAttributes()) {
      Optional<Finding> finding = attribute.finding();
      if (finding.isPresent()) {
        report(finding.get(), honoured);
      } else if (honoured) {
        reportUnknown(attribute, element.knownAttributes(), element.knownChildren());
      }
    }
    for (Element child : element.allChildren()) {
      if (child.finding().isPresent()) {
        visit(child, honoured);
      } else if (honoured) {
        reportUnknown(child, element.knownChildren(), element.knownAttributes());
      }
    }
  }

  /** An element that is not honoured speaks for its parts, except for those that stop the start. */
  private void report(Finding finding, boolean parentHonoured) {
    if (parentHonoured || finding.verdict().stopsTheStart()) {
      findings.add(finding);
    }
  }

  private void reportUnknown(Setting setting, List<String> known, List<String> knownInOtherForm) {
    String advice = "Herald knows no such name here; remove it";
    if (knownInOtherForm.contains(setting.name())) {
      advice =
          setting instanceof Element
              ? "write it as an attribute"
              : "Herald follows no #reference to a bean; write it in place, as an element";
    } else if (suggestions++ < MAX_SUGGESTIONS) {
      advice =
          Spelling.nearest(setting.name(), known)
              .map(name -> "unknown name; did you mean " + name + "?")
              .orElse(advice);
    }
    findings.add(new Finding(setting.line(), Verdict.INVALID, setting.label(), advice));
  }
}
