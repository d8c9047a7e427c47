// The state of ingest, in Prometheus's text format. docs/monitor-production.md lists the metrics.
#pragma once

#include "monitor/store/store_reader.h"

namespace soroprof {

std::string prometheus_metrics(StoreReader& reader);

}  // namespace soroprof
