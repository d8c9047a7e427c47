// What src/tools/forecast/forecast_page.cpp gives the page: the forecast's JSON, and a little more.

interface Charges {
  deploy: number;
  calls: number;
  rent: number;
  upkeep: number;
}

interface ChargeRow extends Charges {
  name: string | null;
  total: number;
}

interface RecurringCall {
  name: string;
  per_day: number;
  new_users_per_day: number;
  succeeded: number;
  failed: number;
  calls: number;
  rent: number;
}

interface CallPrice {
  name: string;
  fee_without_rent: number;
  rent: number;
}

interface ForecastData extends Charges {
  headline: string;
  days: number;
  total: number;
  /** A label and a sentence. */
  events: [string, string][];
  doubts: string[];
  recurring: RecurringCall[];
  prices: CallPrice[];
  by_contract: ChargeRow[];
  by_function: ChargeRow[];
  by_key: ChargeRow[];
  by_line: ChargeRow[];
  by_day: Record<keyof Charges, number[]>;
  advice: Advice[];
  assumptions: string[];
  profile: PageData;
}
