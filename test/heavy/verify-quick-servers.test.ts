import { verifySuite } from "../support/verify-suite.ts";

verifySuite({ slow: false });
