package io.heraldmq.admin.jmx;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/** The JVM's beans, cut down to readings that are listed here. They have no operation. */
final class JvmBeans {
  private static final Set<String> HARMLESS =
      Set.of(
          """
          HeapMemoryUsage NonHeapMemoryUsage Usage PeakUsage CollectionUsage
          CollectionCount CollectionTime Count MemoryUsed TotalCapacity
          ThreadCount PeakThreadCount DaemonThreadCount TotalStartedThreadCount
          LoadedClassCount TotalLoadedClassCount UnloadedClassCount
          Uptime StartTime VmName VmVendor VmVersion SpecVersion
          AvailableProcessors SystemLoadAverage ProcessCpuLoad ProcessCpuTime
          OpenFileDescriptorCount MaxFileDescriptorCount
          MBeanServerId"""
              .split("\\s+", -1));

  /** Holds nothing else, and unlike the platform's it is not to be found by other code. */
  final MBeanServer holder = MBeanServerFactory.newMBeanServer();

  final Map<ObjectName, Bean<?>> beans = new LinkedHashMap<>();

  JvmBeans() {
    List<PlatformManagedObject> all = new ArrayList<>();
    all.add(ManagementFactory.getMemoryMXBean());
    all.add(ManagementFactory.getThreadMXBean());
    all.add(ManagementFactory.getClassLoadingMXBean());
    all.add(ManagementFactory.getRuntimeMXBean());
    all.add(ManagementFactory.getOperatingSystemMXBean());
    all.addAll(ManagementFactory.getMemoryPoolMXBeans());
    all.addAll(ManagementFactory.getGarbageCollectorMXBeans());
    all.addAll(ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class));
    try {
      add(MBeanServerDelegate.DELEGATE_NAME);
      for (PlatformManagedObject each : all) {
        add(holder.registerMBean(each, each.getObjectName()).getObjectName());
      }
    } catch (JMException e) {
      throw new IllegalStateException("The JVM's beans cannot be read", e);
    }
  }

  private void add(ObjectName name) throws JMException {
    MBeanInfo info = holder.getMBeanInfo(name);
    var type = new BeanType<ObjectName>(info.getClassName());
    for (MBeanAttributeInfo attribute : info.getAttributes()) {
      if (HARMLESS.contains(attribute.getName())) {
        type.attribute(attribute, bean -> holder.getAttribute(bean, attribute.getName()));
      }
    }
    beans.put(name, new Bean<>(type, name));
  }
}
