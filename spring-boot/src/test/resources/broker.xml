<broker brokerName="from-xml" persistent="false"/>
