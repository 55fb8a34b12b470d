package io.heraldmq.server.config;

import static io.heraldmq.server.config.tree.Rule.notNeeded;
import static io.heraldmq.server.config.tree.Rule.refuse;
import static io.heraldmq.server.config.tree.Rule.warn;

import io.heraldmq.server.config.tree.Rule;
import java.util.List;

/** The settings of {@code <broker>} that Herald does not act on. */
final class BrokerRules {
  /** What the schema offers on plugins and strategies, and Classic fills in by itself. */
  static final Rule WIRING =
      notNeeded("broker brokerService next adminConnectionContext", "only Spring uses it");

  static final List<Rule> ALL =
      List.of(
          notNeeded(
              """
              start startAsync useShutdownHook useLoggingForShutdownErrors restartAllowed
              destroyApplicationContextOnStop destroyApplicationContextOnShutdown brokerContext
              systemExitOnShutdown systemExitOnShutdownExitCode""",
              "the herald command starts and stops the broker"),
          notNeeded(
              """
              dedicatedTaskRunner virtualThreadTaskRunner taskRunnerFactory taskRunnerPriority
              persistenceTaskRunnerFactory persistenceThreadPriority""",
              "it tunes Classic's threads"),
          notNeeded(
              """
              adjustUsageLimits schedulePeriodForDiskUsageCheck diskUsageCheckRegrowThreshold
              splitSystemUsageForProducersConsumers producerSystemUsagePortion
              consumerSystemUsagePortion monitorConnectionSplits cacheTempDestinations
              timeBeforePurgeTempDestinations keepDurableSubsActive storeOpenWireVersion""",
              "it tunes Classic's bookkeeping"),
          notNeeded(
              """
              passiveSlave waitForSlave waitForSlaveTimeout shutdownOnMasterFailure
              shutdownOnSlaveFailure""",
              "a standby waits for the lock on the store"),
          notNeeded(
              "brokerObjectName mbeanInvocationTimeout populateUserNameInMBeans enableStatistics",
              "it tunes Classic's MBeans"),
          notNeeded(
              "networkConnectorStartAsync useVirtualDestSubs useVirtualDestSubsOnCreation",
              "it tunes Classic's bridges"),
          notNeeded(
              "maxPurgedDestinationsPerSweep offlineDurableSubscriberTaskSchedule",
              "it paces Classic's sweeps"),
          notNeeded(
              "schedulerDirectory schedulerDirectoryFile",
              "scheduled messages are in Herald's store; those in Classic's are not read"),
          notNeeded(
              "useAuthenticatedPrincipalForJMSXUserID",
              "JMSXUserID is the name that the sender logged in with"),
          warn("useLocalHostBrokerName", "the name comes from brokerName").unless(false),
          warn("vmConnectorURI", "an embedded Herald is at vm:// and its brokerName"),
          warn("tmpDataDirectory tempDataStore", "messages spill into the store's folder"),
          warn("ioExceptionHandler", "Herald stops when its disk fails"),
          warn("producerSystemUsage consumerSystemUsage", "only <systemUsage> sets limits"),
          warn(
              "maxUncommittedCount maxInflatedDataSize maxSchedulerRepeatAllowed",
              "Herald does not apply this limit"),
          warn(
              "enableMessageExpirationOnActiveDurableSubs rollbackOnlyOnAsyncException",
              "Herald has no such switch"),
          refuse(
                  "deleteAllMessagesOnStartup",
                  "Herald never empties its store; remove this, and set persistent=\"false\" if"
                      + " nothing is to outlast a restart")
              .unless(false),
          refuse(
                  "useTempMirroredQueues rejectDurableConsumers allowTempAutoCreationOnSend",
                  "Herald cannot do this; set it to false if no application relies on it")
              .unless(false),
          refuse(
              "transportConnectorURIs",
              "write each as a <transportConnector uri=\"...\"/> instead"),
          refuse("networkConnectorURIs", "write each as a <networkConnector uri=\"...\"/> instead"),
          refuse("dataDirectoryFile", "write dataDirectory instead"),
          refuse(
              """
              messageAuthorizationPolicy jobSchedulerStore destinationFactory
              regionBroker adminView""",
              "Herald cannot do this; remove it if no application relies on it"));

  private BrokerRules() {}
}
