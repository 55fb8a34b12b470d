package io.heraldmq.admin.jolokia;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import org.jolokia.server.core.config.ConfigKey;
import org.jolokia.server.core.restrictor.AllowAllRestrictor;
import org.jolokia.server.core.service.api.AgentDetails;
import org.jolokia.server.core.service.api.JolokiaContext;
import org.jolokia.server.core.service.api.JolokiaService;
import org.jolokia.server.core.service.api.SecurityDetails;
import org.jolokia.server.core.util.jmx.MBeanServerAccess;
import org.jolokia.server.core.util.jmx.SingleMBeanServerAccess;
import org.jolokia.service.serializer.JolokiaSerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Jolokia's surroundings for one HTTP request. Its own would reach every bean in the JVM, and
 * register more. This one has a single MBean server, which is where the restrictions are.
 */
final class RequestContext extends AllowAllRestrictor implements JolokiaContext {
  private static final Logger LOG = LoggerFactory.getLogger(RequestContext.class);

  private final MBeanServerConnection server;
  private final List<JolokiaService<?>> services;

  RequestContext(MBeanServerConnection server, JolokiaSerializer serializer, Allowance allowance) {
    this.server = server;
    services = List.of(serializer, new Commands(this, server, allowance));
  }

  @Override
  public <T extends JolokiaService<?>> SortedSet<T> getServices(Class<T> type) {
    SortedSet<T> found = new TreeSet<>(Comparator.comparingInt(each -> each.getOrder()));
    services.stream().filter(type::isInstance).map(type::cast).forEach(found::add);
    return found;
  }

  @Override
  public <T extends JolokiaService<?>> @Nullable T getService(Class<T> type) {
    return getServices(type).stream().findFirst().orElse(null);
  }

  @Override
  public <T extends JolokiaService<?>> T getMandatoryService(Class<T> type) {
    return getServices(type).first();
  }

  @Override
  public boolean isServiceEnabled(String name) {
    return true;
  }

  @Override
  public MBeanServerAccess getMBeanServerAccess() {
    return new SingleMBeanServerAccess(server);
  }

  @Override
  public String getConfig(ConfigKey key) {
    return key == ConfigKey.ALLOW_ERROR_DETAILS ? "false" : key.getDefaultValue();
  }

  @Override
  public String dateFormat() {
    return ConfigKey.DATE_FORMAT.getDefaultValue();
  }

  @Override
  public Set<ConfigKey> getConfigKeys() {
    return Set.of();
  }

  @Override
  public AgentDetails getAgentDetails() {
    return new AgentDetails("herald");
  }

  @Override
  public SecurityDetails getSecurityDetails() {
    return new SecurityDetails();
  }

  @Override
  public ObjectName registerMBean(Object bean, String... name) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void unregisterMBean(ObjectName name) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean isDebug() {
    return false;
  }

  @Override
  public void debug(String message) {}

  @Override
  public void info(String message) {
    LOG.debug("{}", message);
  }

  /** The caller is told of these. */
  @Override
  public void error(String message, Throwable cause) {
    LOG.debug("{}", message, cause);
  }
}
