package io.heraldmq.admin.jmx;

import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanException;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a stand-in for each of the broker's beans in the JVM's own MBean server, where agents look.
 * A stand-in holds only its name.
 */
final class PlatformMirror {
  private static final Logger LOG = LoggerFactory.getLogger(PlatformMirror.class);

  private final MBeanServer platform = ManagementFactory.getPlatformMBeanServer();
  private final Catalog catalog;
  private final MBeanServer source;
  private final Set<ObjectName> registered = new HashSet<>();
  private boolean warned;
  private boolean closed;

  PlatformMirror(Catalog catalog, MBeanServer source) {
    this.catalog = catalog;
    this.source = source;
  }

  /** Returns how many beans it has. It has none while another broker has this one's name. */
  synchronized int update() {
    if (closed) {
      return 0;
    }
    Map<ObjectName, Bean<?>> beans = catalog.all();
    List.copyOf(registered).stream().filter(name -> !beans.containsKey(name)).forEach(this::remove);
    try {
      for (var each : beans.entrySet()) {
        ObjectName name = each.getKey();
        if (!registered.contains(name)) {
          platform.registerMBean(new StandIn(name, each.getValue().type().info()), name);
          registered.add(name);
        }
      }
    } catch (JMException taken) {
      if (!warned) {
        LOG.warn("The JVM's MBean server will not show this broker for now: {}", taken.toString());
      }
      warned = true;
    }
    return registered.size();
  }

  /** The broker's own bean goes last, so that a successor finds all of its names free. */
  synchronized void close() {
    closed = true;
    ObjectName broker = catalog.names.of();
    List.copyOf(registered).stream()
        .sorted(Comparator.comparing(broker::equals))
        .forEach(this::remove);
  }

  private void remove(ObjectName name) {
    registered.remove(name);
    try {
      platform.unregisterMBean(name);
    } catch (JMException gone) {
      // Any code in the JVM may have removed it.
    }
  }

  private final class StandIn implements DynamicMBean {
    private final ObjectName name;
    private final MBeanInfo info;

    StandIn(ObjectName name, MBeanInfo info) {
      this.name = name;
      this.info = info;
    }

    @Override
    public MBeanInfo getMBeanInfo() {
      return info;
    }

    @Override
    public Object getAttribute(String attribute)
        throws AttributeNotFoundException, MBeanException, ReflectionException {
      try {
        return source.getAttribute(name, attribute);
      } catch (InstanceNotFoundException gone) {
        throw new MBeanException(gone);
      }
    }

    @Override
    public AttributeList getAttributes(String[] attributes) {
      try {
        return source.getAttributes(name, attributes);
      } catch (JMException gone) {
        return new AttributeList();
      }
    }

    @Override
    public Object invoke(String operation, Object[] arguments, String[] signature)
        throws MBeanException, ReflectionException {
      try {
        Object result = source.invoke(name, operation, arguments, signature);
        if (name.equals(catalog.names.of())) {
          update(); // A script that adds a queue goes on to use its bean.
        }
        return result;
      } catch (InstanceNotFoundException gone) {
        throw new MBeanException(gone);
      }
    }

    @Override
    public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
      throw new AttributeNotFoundException("No attribute can be set");
    }

    @Override
    public AttributeList setAttributes(AttributeList attributes) {
      return new AttributeList();
    }
  }
}
