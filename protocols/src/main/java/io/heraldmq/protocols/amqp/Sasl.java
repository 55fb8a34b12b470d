package io.heraldmq.protocols.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.engine.sasl.SaslOutcome;
import org.apache.qpid.protonj2.engine.sasl.SaslServerContext;
import org.apache.qpid.protonj2.engine.sasl.SaslServerListener;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AMQPHeader;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.jspecify.annotations.Nullable;

/** The PLAIN and ANONYMOUS mechanisms. A client's certificate counts with either. */
final class Sasl implements SaslServerListener {
  private static final String PLAIN = "PLAIN";
  private static final String ANONYMOUS = "ANONYMOUS";

  interface Applicant {
    void logIn(@Nullable String userName, @Nullable String password);
  }

  private final Applicant applicant;

  Sasl(Applicant applicant) {
    this.applicant = applicant;
  }

  @Override
  public void handleSaslHeader(SaslServerContext context, AMQPHeader header) {
    context.sendMechanisms(new String[] {PLAIN, ANONYMOUS});
  }

  @Override
  public void handleSaslInit(
      SaslServerContext context, Symbol mechanism, @Nullable ProtonBuffer response) {
    switch (String.valueOf(mechanism)) {
      case ANONYMOUS -> applicant.logIn(null, null);
      case PLAIN -> handleSaslResponse(context, response);
      default -> throw refuse(context, "it chose a SASL mechanism that was not offered");
    }
  }

  @Override
  public void handleSaslResponse(SaslServerContext context, @Nullable ProtonBuffer response) {
    String[] parts = response == null ? new String[0] : response.toString(UTF_8).split("\0", -1);
    // The first part asks to act as another user, which nobody may.
    if (parts.length != 3 || !(parts[0].isEmpty() || parts[0].equals(parts[1]))) {
      throw refuse(context, "its SASL PLAIN response is not a user name and a password");
    }
    applicant.logIn(parts[1].isEmpty() ? null : parts[1], parts[2]);
  }

  private static Offence refuse(SaslServerContext context, String reason) {
    context.sendOutcome(SaslOutcome.SASL_AUTH, null);
    return new Offence(AmqpError.UNAUTHORIZED_ACCESS, reason);
  }
}
