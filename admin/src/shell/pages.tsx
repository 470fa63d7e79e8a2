import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { NotFound } from '../components/layout';
import { AuditPage } from '../pages/access/audit';
import { KeysPage } from '../pages/access/keys';
import { MessagePage } from '../pages/messages/message';
import { MessagesPage } from '../pages/messages/messages';
import { PersonalDataPage } from '../pages/operations/personal-data';
import { RestorePage } from '../pages/operations/restore';
import { SchedulesPage } from '../pages/operations/schedules';
import { SearchPage } from '../pages/operations/search';
import { OverviewPage } from '../pages/overview/overview';
import { ActionPage } from '../pages/plans/action';
import { ActionTypesPage } from '../pages/plans/action-types';
import { ActionsPage, PlanActions } from '../pages/plans/actions';
import { CasePage } from '../pages/plans/case';
import { PlanCases } from '../pages/plans/cases';
import { ManagementReportPage } from '../pages/plans/management-report';
import { PlanFrame } from '../pages/plans/plan';
import { NewPlanPage, PlanSettings } from '../pages/plans/plan-form';
import { PlanSummary } from '../pages/plans/plan-summary';
import { PlansPage } from '../pages/plans/plans';
import { RulePage } from '../pages/plans/rule';
import { NewRule } from '../pages/plans/rule-form';
import { PlanUpload } from '../pages/plans/upload';
import { ExportPage, ExportsPage } from '../pages/printing/exports';
import { FilePage } from '../pages/printing/file';
import { FilesPage } from '../pages/printing/files';
import { LetterPage } from '../pages/printing/letter';
import { LettersPage } from '../pages/printing/letters';
import { RecordPage, TablePage, TablesPage } from '../pages/records/records';
import { RetentionPage } from '../pages/records/retention';
import { RunPage } from '../pages/records/runs';
import { ReportPage } from '../pages/reports/report';
import { ReportsPage } from '../pages/reports/reports';
import { NewTemplatePage, TemplatePage } from '../pages/templates/editor';
import { TemplatesPage } from '../pages/templates/templates';
import { VersionsPage } from '../pages/templates/versions';

export function Pages(): ReactNode {
  return (
    <Routes>
      <Route index element={<OverviewPage />} />
      <Route path="exports" element={<ExportsPage />} />
      <Route path="exports/:id" element={<ExportPage />} />
      <Route path="files" element={<FilesPage />} />
      <Route path="files/:id" element={<FilePage />} />
      <Route path="letters" element={<LettersPage />} />
      <Route path="letters/:id" element={<LetterPage />} />
      <Route path="templates" element={<TemplatesPage />} />
      <Route path="templates/new" element={<NewTemplatePage />} />
      <Route path="templates/edit/:id" element={<TemplatePage />} />
      <Route path="templates/versions/:id" element={<VersionsPage />} />
      <Route path="plans" element={<PlansPage />} />
      <Route path="plans/new" element={<NewPlanPage />} />
      <Route path="plans/:id" element={<PlanFrame />}>
        <Route index element={<PlanSummary />} />
        <Route path="cases" element={<PlanCases />} />
        <Route path="actions" element={<PlanActions />} />
        <Route path="upload" element={<PlanUpload />} />
        <Route path="settings" element={<PlanSettings />} />
        <Route path="new-rule" element={<NewRule />} />
      </Route>
      <Route path="plans/rules/:id" element={<RulePage />} />
      <Route path="plans/rules/:id/edit" element={<RulePage editing />} />
      <Route path="plans/cases/:id" element={<CasePage />} />
      <Route path="actions" element={<ActionsPage />} />
      <Route path="actions/:id" element={<ActionPage />} />
      <Route path="action-types" element={<ActionTypesPage />} />
      <Route path="management-report" element={<ManagementReportPage />} />
      <Route path="reports" element={<ReportsPage />} />
      <Route path="reports/:id" element={<ReportPage />} />
      <Route path="messages" element={<MessagesPage />} />
      <Route path="messages/:id" element={<MessagePage />} />
      <Route path="records" element={<TablesPage />} />
      <Route path="records/:id" element={<TablePage />} />
      <Route path="records/:id/:key" element={<RecordPage />} />
      <Route path="retention" element={<RetentionPage />} />
      <Route path="retention/:id" element={<RunPage />} />
      <Route path="personal-data" element={<PersonalDataPage />} />
      <Route path="restore" element={<RestorePage />} />
      <Route path="schedules" element={<SchedulesPage />} />
      <Route path="keys" element={<KeysPage />} />
      <Route path="audit" element={<AuditPage />} />
      <Route path="search" element={<SearchPage />} />
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}
