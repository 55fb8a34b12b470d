<broker brokerName="orders" persistent="false">
  <!-- A queue collects only once it exists, and the first order may come before its listener. -->
  <destinations>
    <queue physicalName="Consumer.billing.VirtualTopic.Orders"/>
    <queue physicalName="Consumer.shipping.VirtualTopic.Orders"/>
  </destinations>
</broker>
