import { LRUCache } from 'lru-cache/raw';
import pLimit, { type LimitFunction } from 'p-limit';
import type { SurveyServiceName, SurveyServicesSettings } from '../../config/plans.js';
import {
  businessAnswer,
  caseAnswer,
  exerciseAnswer,
  respondentAnswer,
  sampleAnswer,
  surveyAnswer,
  type Business,
  type Exercise,
  type Respondent,
  type Sample,
  type Survey,
  type UpstreamCase,
} from './answers.js';
import { Service } from './service.js';

export interface CaseEvent {
  category: string;
  subCategory: string;
  createdBy: string;
  description: string;
}

const SHARED_ANSWER_LIFE_MS = 60_000;
const segment = encodeURIComponent;

/** The five services that know about a case which does not carry its own details. */
export class SurveyServices {
  private readonly exercises = shared((id) =>
    this.service('exercise').get(`/collectionexercises/${id}`, exerciseAnswer),
  );
  private readonly surveys = shared((id) => this.service('survey').get(`/surveys/${id}`, surveyAnswer));

  private readonly limit: LimitFunction;

  constructor(readonly settings: SurveyServicesSettings) {
    this.limit = pLimit(settings.concurrency);
  }

  case(id: string): Promise<UpstreamCase> {
    return this.service('case').get(`/cases/${segment(id)}?iac=true&caseevents=true`, caseAnswer);
  }

  /** Not idempotent: each call makes another code. */
  issueAccessCode(caseId: string): Promise<void> {
    return this.service('case').post(`/cases/${segment(caseId)}/iac`);
  }

  postCaseEvent(caseId: string, event: CaseEvent): Promise<void> {
    return this.service('case').post(`/cases/${segment(caseId)}/events`, event);
  }

  exercise(id: string, { fresh = false } = {}): Promise<Exercise> {
    return this.exercises.forceFetch(segment(id), { forceRefresh: fresh });
  }

  survey(id: string): Promise<Survey> {
    return this.surveys.forceFetch(segment(id));
  }

  /** The business, with those of its respondents who are enrolled, or about to be, on the survey. */
  business(id: string, surveyId: string): Promise<Business> {
    const query = `survey_id=${segment(surveyId)}&enrolment_status=ENABLED&enrolment_status=PENDING`;
    return this.service('party').get(`/party-api/v1/parties/type/B/id/${segment(id)}?${query}`, businessAnswer);
  }

  respondent(id: string): Promise<Respondent> {
    return this.service('party').get(`/party-api/v1/parties/type/BI/id/${segment(id)}`, respondentAnswer);
  }

  sample(sampleUnitId: string): Promise<Sample> {
    return this.service('sample').get(`/samples/${segment(sampleUnitId)}/attributes`, sampleAnswer);
  }

  check(name: SurveyServiceName): Promise<void> {
    return this.service(name).check();
  }

  private service(name: SurveyServiceName): Service {
    return new Service(name, this.settings.addresses[name], this.settings.timeoutMs, this.limit);
  }
}

/** For answers that many cases need: callers who ask at the same moment share one request. */
function shared<Answer extends object>(load: (id: string) => Promise<Answer>): LRUCache<string, Answer> {
  return new LRUCache({ max: 1000, ttl: SHARED_ANSWER_LIFE_MS, ignoreFetchAbort: true, fetchMethod: load });
}
