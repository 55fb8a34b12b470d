package io.heraldmq.admin.jolokia;

import java.io.IOException;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import org.jolokia.server.core.Version;
import org.jolokia.server.core.request.BadRequestException;
import org.jolokia.server.core.request.EmptyResponseException;
import org.jolokia.server.core.request.JolokiaExecRequest;
import org.jolokia.server.core.request.JolokiaRequest;
import org.jolokia.server.core.request.NotChangedException;
import org.jolokia.server.core.service.api.JolokiaContext;
import org.jolokia.server.core.service.request.AbstractRequestHandler;
import org.jolokia.server.core.util.RequestType;
import org.jolokia.server.core.util.jmx.MBeanServerAccess;
import org.jolokia.server.core.util.jmx.SingleMBeanServerAccess;
import org.jolokia.service.jmx.api.CommandHandler;
import org.jolokia.service.jmx.handler.ExecHandler;
import org.jolokia.service.jmx.handler.ListHandler;
import org.jolokia.service.jmx.handler.ReadHandler;
import org.jolokia.service.jmx.handler.SearchHandler;

/** Carries out the kinds of request that are named here, on one caller's MBean server. */
final class Commands extends AbstractRequestHandler {
  private final JolokiaContext context;
  private final MBeanServerConnection server;
  private final Allowance allowance;

  Commands(JolokiaContext context, MBeanServerConnection server, Allowance allowance) {
    super("jmx", 0);
    this.context = context;
    this.server = server;
    this.allowance = allowance;
  }

  @Override
  public boolean canHandle(JolokiaRequest request) {
    return true;
  }

  @Override
  @SuppressWarnings("unchecked") // A request's type decides its class.
  public <R extends JolokiaRequest> Object handleRequest(R request, Object previous)
      throws IOException,
          JMException,
          NotChangedException,
          BadRequestException,
          EmptyResponseException {
    RequestType type = request.getType();
    if (request.getOption("target") != null) {
      throw new SecurityException("Herald is no proxy to other JVMs");
    } else if (request instanceof JolokiaExecRequest exec && exec.getObjectName().isPattern()) {
      throw new SecurityException("An operation needs the name of one bean, and not a pattern");
    } else if (type == RequestType.VERSION) {
      return version();
    }
    var handler = (CommandHandler<R>) handlerOf(type);
    handler.init(context, null);
    MBeanServerConnection metered = allowance.metering(server, type == RequestType.LIST);
    MBeanServerAccess access = new SingleMBeanServerAccess(metered);
    return handler.handleAllServersAtOnce(request)
        ? handler.handleAllServerRequest(access, request, previous)
        : handler.handleSingleServerRequest(metered, request);
  }

  private static CommandHandler<?> handlerOf(RequestType type) {
    return switch (type) {
      case READ -> new ReadHandler();
      case SEARCH -> new SearchHandler();
      case LIST -> new ListHandler();
      case EXEC -> new ExecHandler();
      default -> throw new SecurityException("Herald does not allow " + type.getName());
    };
  }

  private static Map<String, Object> version() {
    return Map.of(
        "agent", Version.getAgentVersion(),
        "protocol", Version.getProtocolVersion(),
        "info", Map.of("product", "herald"));
  }
}
