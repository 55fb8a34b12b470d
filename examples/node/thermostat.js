// An MQTT 5 sensor, and a dashboard that misses none of its readings while it is away.
//
//   npm install
//   node thermostat.js [mqtt://127.0.0.1:1883]
//
// JMS clients see the same readings on the topic house.kitchen.heat.
import mqtt from "mqtt";

const url = process.argv[2] ?? "mqtt://127.0.0.1:1883";
const common = { protocolVersion: 5, reconnectPeriod: 0 };
const readings = ["20.5", "21.0", "21.5"];

// The broker keeps this session, and what arrives for it, for an hour after each connection.
const dashboardOptions = {
  ...common,
  clientId: "dashboard",
  clean: false,
  properties: { sessionExpiryInterval: 3600 },
};

const firstVisit = await mqtt.connectAsync(url, dashboardOptions);
await firstVisit.subscribeAsync("house/+/heat", { qos: 1 });
await firstVisit.endAsync();

const sensor = await mqtt.connectAsync(url, {
  ...common,
  // The broker sends this if the sensor vanishes without a goodbye.
  will: { topic: "house/kitchen/state", payload: "offline", qos: 1, retain: true },
});
for (const reading of readings) {
  await sensor.publishAsync("house/kitchen/heat", reading, {
    qos: 1,
    properties: { payloadFormatIndicator: true, userProperties: { unit: "°C" } },
  });
}
await sensor.endAsync();

// Stored messages come straight after the connection, so listen before it is made.
const dashboard = mqtt.connect(url, dashboardOptions);
let left = readings.length;
dashboard.on("message", (topic, payload, packet) => {
  console.log(`${topic}: ${payload} ${packet.properties?.userProperties?.unit ?? ""}`);
  if (--left === 0) {
    // The client acknowledges a message after this listener has returned.
    setImmediate(() => dashboard.end());
  }
});
